"""The Celery queue that other programs send documents to.

Its messages hold the only copy of a document. Celery's consumer pops a message before it records having
it, so a worker killed in between would lose it. Here a message is deleted only after it has been handled.
"""

import json
from collections.abc import Iterator
from typing import Any

from kombu import Connection
from kombu.transport.redis import PRIORITY_STEPS, Channel

from talentgraph.errors import InputError
from talentgraph.queue.broker import Broker

SUBMIT_TASK = "talentgraph.submit"
INTAKE_QUEUE = "talentgraph.intake"
_LISTS = [f"{INTAKE_QUEUE}{Channel.sep}{step}" if step else INTAKE_QUEUE for step in PRIORITY_STEPS]


def count_messages(broker: Broker) -> int:
    return sum(map(broker.get_list_length, _LISTS))


def consume_messages(broker: Broker, limit: int | None) -> Iterator[str]:
    """Yield the oldest `limit` messages of each priority, or all. Each is deleted once it is handled."""
    with broker.connect() as redis:
        for name in _LISTS:
            for raw_message in reversed(redis.lrange(name, -limit if limit else 0, -1)):
                yield raw_message
                redis.lrem(name, -1, raw_message)


def decode_submit_arguments(raw_message: str) -> dict[str, Any]:
    """Return the keyword arguments of a `SUBMIT_TASK` message in version 1 or 2 of Celery's protocol."""
    try:
        with Connection("memory://") as connection:
            channel: Any = connection.default_channel
            message = channel.message_to_python(json.loads(raw_message))
        message.accept = {"application/json"}
        body = message.decode()
        call = body if isinstance(body, dict) else {**message.headers, "kwargs": body[1]}
        if call["task"] == SUBMIT_TASK:
            return dict(call["kwargs"])
    except Exception:  # Any program may have written the message, and the exception could quote it.
        raise InputError("undecodable_message", "The message is not a Celery task in JSON.") from None
    raise InputError("unexpected_task", "The message's task is not {task}.", task=SUBMIT_TASK)
