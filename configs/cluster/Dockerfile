# One image for the head and the workers. From the top of a fresh clone:
#   docker build -f configs/cluster/Dockerfile -t gridmill .
FROM python:3.12
# The same as rayVersion in kuberay.yaml.
ARG RAY_VERSION=2.61.0
COPY . /src
# KubeRay submits jobs through Ray's dashboard. Some versions probe pods with wget, which this base image has.
RUN pip install --no-cache-dir /src "ray[default]==$RAY_VERSION" && rm -r /src
