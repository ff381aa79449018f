from tests.store.s3_servers import any_place, memory, mock_server, place, real_port, server, skip_time  # noqa: F401
