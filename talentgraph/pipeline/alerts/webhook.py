"""Posts alerts to a webhook, with the signature of the Standard Webhooks specification."""

import base64
import hmac
import json
import time
from dataclasses import dataclass

import httpx

from talentgraph.graph.store import Store
from talentgraph.pipeline.alerts.repository import Alert, list_due_alerts, set_next_delivery

TIMEOUT_SECONDS = 10
MIN_RETRY_SECONDS = 5
MAX_RETRY_SECONDS = 3600
MAX_AGE_SECONDS = 3 * 86_400
_SENT_FIELDS = ("id", "kind", "ad", "ad_title", "candidate", "score", "created_at")


@dataclass(frozen=True, slots=True)
class DeliveryResult:
    sent: int = 0
    error: str = ""
    """Why an attempt failed. It never quotes the address, which often holds a secret."""


def deliver_alerts(store: Store, url: str, secret: str) -> DeliveryResult:
    """Post each alert that is due, oldest first. The delay after a failure is the alert's age."""
    sent_count, error, is_unreachable = 0, "", False
    for alert in reversed(list_due_alerts(store.read)):
        age = time.time() - alert.created_at
        is_finished = age > MAX_AGE_SECONDS
        # One timeout must not be repeated for every alert.
        if not (is_finished or is_unreachable):
            try:
                status = _post_alert(url, secret, alert)
            except (httpx.HTTPError, httpx.InvalidURL) as cause:
                error, is_unreachable = f"The webhook cannot be reached ({type(cause).__name__}).", True
            else:
                is_finished = httpx.codes.is_success(status)
                sent_count += is_finished
                error = error if is_finished else f"The webhook answered with status {status}."
        delay = min(max(age, MIN_RETRY_SECONDS), MAX_RETRY_SECONDS)
        set_next_delivery(store, alert, None if is_finished else time.time() + delay)
    return DeliveryResult(sent_count, error)


def _post_alert(url: str, secret: str, alert: Alert) -> int:
    body = json.dumps({name: getattr(alert, name) for name in _SENT_FIELDS})
    timestamp = str(int(time.time()))
    signature = hmac.digest(secret.encode(), f"{alert.id}.{timestamp}.{body}".encode(), "sha256")
    headers = {
        "Content-Type": "application/json",
        "Webhook-Id": alert.id,
        "Webhook-Timestamp": timestamp,
        "Webhook-Signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    # Streamed, so that the response's body is never read.
    with httpx.stream("POST", url, content=body, headers=headers, timeout=TIMEOUT_SECONDS) as response:
        return response.status_code
