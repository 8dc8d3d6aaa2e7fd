import signal

# A shell starts its background jobs with Ctrl-C ignored. Commands that tests interrupt must not inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
