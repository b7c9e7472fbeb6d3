# Builds example.elf. For Clang with LLD: make CC="clang --target=riscv32-unknown-elf"

CC = riscv64-unknown-elf-gcc
CFLAGS = -O2 -Wall -Wextra
PROGRAM = example/main.c

example.elf: $(PROGRAM) example/start.S example/system.c example/link.ld $(wildcard library/*.[chS])
	$(CC) -march=rv32imc_zicsr -mabi=ilp32 $(CFLAGS) -ffreestanding -nostdlib -Ilibrary -Iexample \
	  -ffunction-sections -fdata-sections -Wl,--gc-sections -T example/link.ld \
	  $(filter %.c %.S,$^) -o $@
