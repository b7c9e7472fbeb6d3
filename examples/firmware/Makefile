# Builds the firmware with GCC and boots it in QEMU: make TARGET=rv32im:stack
# TARGET is cortex-m3 or rv32im, with or without :stack. `twiddle` must be on PATH.

TARGET ?= cortex-m3
BUILD ?= build/$(subst :,-,$(TARGET))

ifeq ($(subst :stack,,$(TARGET)),rv32im)
BOARD := rv32im
GCC := riscv64-unknown-elf-gcc -march=rv32im -mabi=ilp32
QEMU := qemu-system-riscv32 -machine sifive_e
else
BOARD := cortex_m3
GCC := arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb
QEMU := qemu-system-arm -machine mps2-an385
endif

CFLAGS := -O2 -Wall -Wextra -Werror -ffreestanding -ffunction-sections -fdata-sections

.PHONY: run
run: $(BUILD)/firmware.elf
	$(QEMU) -nographic -serial none -monitor none -semihosting -icount shift=0 -kernel $<

$(BUILD)/twiddle/README.md:
	twiddle export --target $(TARGET) $(@D)

$(BUILD)/firmware.elf: $(BUILD)/twiddle/README.md $(wildcard *.[ch] *.ld)
	$(GCC) $(CFLAGS) -I$(BUILD)/twiddle main.c memory.c $(BOARD).c $(BUILD)/twiddle/*.[cS] \
	  -nostdlib -T $(BOARD).ld -Wl,--gc-sections -o $@
