# One gridmill job on a cluster that KubeRay makes for it, and deletes afterwards. Needs KubeRay 1.5.1.
#   kubectl create secret generic gridmill-s3 --from-env-file=aws.env
#   kubectl apply -f configs/cluster/kuberay.yaml
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: gridmill
spec:
  entrypoint: gridmill generate sudoku -n 1000000000 -o s3://my-bucket/puzzles
  backoffLimit: 10  # if the head is lost, the same command resumes on a new cluster
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.61.0"  # the image's; KubeRay refuses authOptions without it
    authOptions: {mode: token}  # Ray needs a token, and with this KubeRay makes one and gives it to every pod
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"  # keep the head's CPUs free for the driver
      template:
        spec:
          containers:
            - name: head
              image: &image gridmill  # built from the Dockerfile beside this file, and pushed
              env: &quiet
                - {name: RAY_USAGE_STATS_ENABLED, value: "0"}
              envFrom:  # the driver passes these keys to the workers
                - secretRef: {name: gridmill-s3}
              resources:
                limits: {cpu: 4, memory: 8Gi}
    workerGroupSpecs:
      - groupName: workers
        replicas: 8
        minReplicas: 1
        maxReplicas: 8
        rayStartParams: {}
        template:
          spec:
            containers:
              - name: worker
                image: *image
                env: *quiet
                resources:
                  limits: {cpu: 16, memory: 16Gi}
