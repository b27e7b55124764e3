"""Celery's configuration, derived from the settings."""

import ssl
from datetime import UTC, datetime
from typing import Any

from kombu import Exchange, Queue

from talentgraph.queue.broker import CONNECT_TIMEOUT_SECONDS, SOCKET_TIMEOUT_SECONDS, normalize_redis_url
from talentgraph.queue.intake import INTAKE_QUEUE, SUBMIT_TASK
from talentgraph.queue.local_redis import LocalRedis
from talentgraph.settings import Settings

TAGGING_QUEUE = "talentgraph.tagging"
MAINTENANCE_QUEUE = "talentgraph.upkeep"


def build_config(settings: Settings, **context_options: Any) -> dict[str, Any]:
    if settings.broker_url:
        url = normalize_redis_url(settings.broker_url.get_secret_value())
    else:
        url = LocalRedis(settings.home).get_url()
    # Scheduled messages expire, so that they do not accumulate while no worker runs.
    expiry_seconds = max(600, 2 * settings.schedule_seconds)
    return {
        # The arguments of `AppContext`. Celery passes its configuration on to the pool's processes.
        "talentgraph_options": {"settings": settings, **context_options},
        # Another program's CELERY_BROKER_URL would override `broker_url`, but not these.
        "broker_read_url": url,
        "broker_write_url": url,
        # By default, Celery would accept any certificate.
        "broker_use_ssl": url.startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "broker_channel_error_retry": True,
        "broker_transport_options": {
            "socket_connect_timeout": CONNECT_TIMEOUT_SECONDS,
            "socket_timeout": SOCKET_TIMEOUT_SECONDS,
        },
        "task_ignore_result": True,
        "task_acks_late": True,
        "task_time_limit": settings.task_timeout_seconds,
        "task_annotations": {"talentgraph.sync": {"expires": expiry_seconds}},
        "task_queues": [Queue(name, Exchange(name), name) for name in (TAGGING_QUEUE, MAINTENANCE_QUEUE)],
        "task_default_queue": MAINTENANCE_QUEUE,
        "task_routes": {"talentgraph.load": {"queue": TAGGING_QUEUE}, SUBMIT_TASK: {"queue": INTAKE_QUEUE}},
        # Neither CUDA nor a database connection survives a fork.
        "worker_pool_start_method": "spawn",
        "worker_prefetch_multiplier": 1,
        "worker_redirect_stdouts": False,
        # Writes are idempotent, so a batch that outlives the connection can finish.
        "worker_cancel_long_running_tasks_on_connection_loss": False,
        # A new process loads the model before it reports that it is ready.
        "worker_proc_alive_timeout": 600,
        "beat_max_loop_interval": 1,
        "beat_schedule": {
            "tick": {
                "task": "talentgraph.tick",
                "schedule": settings.schedule_seconds,
                "last_run_at": datetime.fromtimestamp(0, UTC),
                "options": {"expires": expiry_seconds},
            }
        },
    }
