SOURCE_DIGEST: str
CPU_SUPPORTS: dict[str, bool]
