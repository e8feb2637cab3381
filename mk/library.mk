# libjtape: every folder of src/ but the programs.

LIB_SOURCES := $(filter-out src/programs/%,$(sort $(shell find src -name '*.c')))
LIB_OBJECTS := $(call objects,$(LIB_SOURCES))
STATIC_LIB := $(BUILD)/libjtape.a
SHARED_LIB := $(BUILD)/libjtape.so

PRODUCTS += $(STATIC_LIB) $(SHARED_LIB)
PACKAGES += build-essential pkg-config libsimde-dev

$(STATIC_LIB): $(LIB_OBJECTS)
	$(SAY) AR $@
	@rm -f $@
	$(Q)$(AR) qcs $@ $^

$(SHARED_LIB).$(VERSION): $(LIB_OBJECTS)
	$(SAY) LD $@
	$(Q)$(LINK) -shared -Wl,-soname,libjtape.so.$(SOVERSION) -Wl,-Bsymbolic-functions $^ \
	    $(JT_LIBS) -o $@

$(SHARED_LIB): $(SHARED_LIB).$(VERSION)
	@ln -sf $(<F) $@.$(SOVERSION)
	@ln -sf $(<F) $@
