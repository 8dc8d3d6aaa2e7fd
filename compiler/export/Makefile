# An example of a build without hbslab. variant.mk has the flags and file lists: include it in your own.
HBS_ROOT := .
include variant.mk

CROSS ?= riscv64-unknown-elf-
SOURCES ?= main.c
ALL_SOURCES := $(SOURCES) $(HBS_RUNTIME_SOURCES) $(HBS_KERNEL_SOURCES)
OBJECTS := $(addsuffix .o,$(ALL_SOURCES))

program.elf: $(OBJECTS)
	$(CROSS)gcc $(HBS_LDFLAGS) $^ -o $@

$(OBJECTS): %.o: %
	$(CROSS)gcc $(HBS_CFLAGS) $(HBS_KERNEL_FLAGS) $(CFLAGS) -c $< -o $@

.PHONY: run plugin
run: program.elf
	"$(SPIKE)" $(HBS_SPIKE_OPTIONS) $<

# For another build of Spike. SPIKE_ABI is 1 for one that you compiled yourself.
plugin:
	$(CXX) $(HBS_PLUGIN_FLAGS) -D_GLIBCXX_USE_CXX11_ABI=$(SPIKE_ABI) -isystem "$(SPIKE_INCLUDE)" \
	  -shared $(HBS_PLUGIN_SOURCES) -o spike/libhbslab.so
