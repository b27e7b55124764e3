"""Celery on Redis: the tasks, the schedule, and the processes that run them."""
