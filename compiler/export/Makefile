# An example of a build without hbslab. variant.mk has the flags and file lists: include it in your own.
HBS_ROOT := .
include variant.mk

CROSS ?= riscv64-unknown-elf-
HBS_CC ?= $(CROSS)gcc
SOURCES ?= main.c
ALL_SOURCES := $(SOURCES) $(HBS_RUNTIME_SOURCES) $(HBS_KERNEL_SOURCES)
OBJECTS := $(addsuffix .o,$(ALL_SOURCES))
FLAGS := $(HBS_CFLAGS) $(HBS_KERNEL_FLAGS) $(CFLAGS)
quoted = '$(subst ','\'',$1)'

# GCC finds its 32-bit libraries only under the plain -march of HBS_LDFLAGS. But with -flto the link generates
# the code, so it gets the full flags, and is told where the libraries are.
DRY_RUN := -\#\#\#
LIBRARIES = $(shell $(HBS_CC) $(LAYOUT) $(HBS_LDFLAGS) $(filter -march=%,$(CFLAGS)) $(DRY_RUN) /dev/null 2>&1 \
  | grep '^ ' | xargs printf '%s\n' | sed -n 's/ /\\ /g; /^-L/p')

# The file `flags` changes when they do, so that no object outlives them.
ifneq ($(file <flags),$(HBS_CC) $(FLAGS) $(SOURCES))
$(file >flags,$(HBS_CC) $(FLAGS) $(SOURCES))
endif

program.elf system.elf: $(OBJECTS) $(wildcard compiler/runtime/*.ld)
ifeq ($(filter -nostdlib,$(HBS_LDLIBS)),)
	printf '%%rename link usual_link\n\n*link:\n%s %%(usual_link)\n' $(call quoted,$(LIBRARIES)) >link.specs
	$(HBS_CC) $(LAYOUT) $(HBS_LDFLAGS) $(filter-out --specs=%,$(FLAGS)) --specs=link.specs $(OBJECTS) \
	  $(HBS_LDLIBS) -o $@
else
	$(HBS_CC) $(LAYOUT) $(HBS_LDFLAGS) $(FLAGS) $(OBJECTS) $(HBS_LDLIBS) -o $@
endif

# The preprocessor lists the headers that it read. It does not see what the assembler includes.
$(OBJECTS): %.o: % flags $(shell find . -name '*.inc' ! -name '* *')
	$(HBS_CC) $(FLAGS) -MMD -MP -c $< -o $@

-include $(OBJECTS:.o=.d)

.PHONY: run plugin
run: program.elf spike/libhbslab.so
	$(call quoted,$(SPIKE)) $(HBS_SPIKE_OPTIONS) $<

spike/libhbslab.so: $(shell find spike -type f ! -name libhbslab.so ! -name '* *')
	$(MAKE) plugin

# For another build of Spike. SPIKE_ABI is 1 for one that you compiled yourself.
plugin:
	$(CXX) $(HBS_PLUGIN_FLAGS) -D_GLIBCXX_USE_CXX11_ABI=$(SPIKE_ABI) -isystem $(call quoted,$(SPIKE_INCLUDE)) \
	  -shared $(HBS_PLUGIN_SOURCES) -o spike/libhbslab.so

# The targets sim and fpga
include system/system.mk
