from tests.support.cluster import broker, cluster, graph_with_redis, path_with_redis, queue, redis_installed  # noqa: F401
