"""The Redis side of the queue: the documents that wait to be loaded, and the server that stores them."""
