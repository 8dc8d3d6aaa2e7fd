"""One small emitter per generated file. Each returns text and writes nothing."""
