# Lets a suite link while the library lacks functions that only unused helpers call.
$(BUILD)/tests/%: LDFLAGS += -Wl,--gc-sections
