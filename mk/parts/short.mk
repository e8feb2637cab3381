# The short engine. Its suite is tests/short, and its fuzz target fuzz/targets/short.c.

SHORTENED_TARGETS += short

$(eval $(call bench_program,service,yyjson))
BENCH_GOALS += bench-service
bench-service: ## small messages as a service parses them, and a handler, beside yyjson
