# Other systems, and builds without threads or the GPU. See docs/platforms.md.

CI_GOALS += check-system-headers
.PHONY: check-system-headers

# ---- Only src/os includes a system's own headers ----

ISO_HEADERS := assert|ctype|errno|fenv|float|inttypes|limits|math|string|time|std[a-z]+
COMPILER_HEADERS := cpuid|[a-z0-9]+intrin|arm_[a-z]+|simde/.*

check-system-headers:
	@! grep -rnE '^\s*#\s*include\s*<' include src --exclude-dir=os --exclude-dir=cli \
	    --exclude-dir=view | grep -vE '<($(ISO_HEADERS)|$(COMPILER_HEADERS))\.h>' || \
	    { echo "Only src/os may include a system's own headers." >&2; exit 1; }
