/* Stands in for the few calls of libctru that an exported header makes, and prints each as a line of numbers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef uint32_t u32;

enum { GX_FILL_TRIGGER = 0x001, GX_FILL_32BIT_DEPTH = 0x200 };

/* The test program's pointers are the physical addresses themselves. */
static inline u32 osConvertVirtToPhys(const void* pointer) { return (u32)(uintptr_t)pointer; }

static inline void GPUCMD_AddMaskedWrite(u32 id, u32 mask, u32 value) { printf("write %u %u %u\n", id, value, mask); }
static inline void GPUCMD_AddWrite(u32 id, u32 value) { GPUCMD_AddMaskedWrite(id, 0xF, value); }
static inline void GPUCMD_AddWrites(u32 id, const u32* values, u32 count) {
    for (u32 i = 0; i < count; ++i) GPUCMD_AddWrite(id, values[i]);
}

static inline void print_store(u32 address, u32 value) { printf("store %u %u 0\n", address, value); }

static inline void GX_MemoryFill(u32* start, u32 value, u32* end, uint16_t control, u32* second_start, u32 second_value,
                                 u32* second_end, uint16_t second_control) {
    (void)second_start, (void)second_value, (void)second_end, (void)second_control;
    print_store(0x10400010, osConvertVirtToPhys(start) >> 3);
    print_store(0x10400014, osConvertVirtToPhys(end) >> 3);
    print_store(0x10400018, value);
    print_store(0x1040001C, control);
}

static inline void GX_DisplayTransfer(u32* input, u32 input_size, u32* output, u32 output_size, u32 flags) {
    print_store(0x10400C00, osConvertVirtToPhys(input) >> 3);
    print_store(0x10400C04, osConvertVirtToPhys(output) >> 3);
    print_store(0x10400C08, output_size);
    print_store(0x10400C0C, input_size);
    print_store(0x10400C10, flags);
    print_store(0x10400C18, 1);
}

static inline void gspWaitForPSC0(void) {}
static inline void gspWaitForPPF(void) {}
