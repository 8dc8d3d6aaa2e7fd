/* Generated from hbslab/isa/platform.py by 'make generate'. Do not edit. */
MEMORY { ram (rwx) : ORIGIN = 0x80000000, LENGTH = 0x1eff000 }
__bulk_start = 0x81eff000;
PROVIDE(hbs_bulk = __bulk_start);
__stack_bottom = 0x83eff000;
__stack_top = 0x83fff000;
