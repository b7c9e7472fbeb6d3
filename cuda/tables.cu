#include "tables.cuh"

#include "field.cuh"
#include "ntt_table.h"

namespace twiddle {
namespace {

constexpr uint32_t INVERSE_128 = 3303;

// A register of four bytes.
template <class Byte> uint32_t bytes(const Byte &byte) {
    return byte(0U) % 256 | byte(1U) % 256 << 8 | byte(2U) % 256 << 16 | byte(3U) % 256 << 24;
}

uint32_t limb(uint32_t c, unsigned which) {
    return (which != 1 ? c % 128 : 0) + (which != 0 ? c / 128 : 0);
}

// Byte `part` of what the low or the high byte of a coefficient is multiplied by.
uint32_t schoolbook(uint32_t c, unsigned coefficient_byte, unsigned part) {
    return (c << 8 * coefficient_byte) % Q >> 8 * part;
}

template <class Matrix> void lay_out(RowFactor &factor, const Matrix &entry) {
    for (unsigned lane = 0; lane < 32; lane++) {
        const unsigned g = lane / 4, k = 4 * (lane % 4);
        for (unsigned part = 0; part < 2; part++) {
            const auto word = [&](unsigned m, unsigned first) {
                return bytes(
                    [&](unsigned b) { return schoolbook(entry(m, first + b / 2), b % 2, part); });
            };
            uint4 *const half = part == 0 ? factor.low : factor.high;
            half[lane] = uint4{word(g, k), word(g + 8, k), word(g, k + 2), word(g + 8, k + 2)};
        }
        for (unsigned which = 0; which < 3; which++) {
            const auto word = [&](unsigned m) {
                return bytes([&](unsigned b) { return limb(entry(m, k + b), which); });
            };
            factor.limbs[which][lane] = {word(g), word(g + 8)};
        }
    }
}

void lay_out(ColumnFactor &factor, const uint16_t (&matrix)[8][8]) {
    for (unsigned lane = 0; lane < 32; lane++) {
        const unsigned g = lane / 4, c = 2 * (lane % 4);
        for (unsigned part = 0; part < 2; part++) {
            (part == 0 ? factor.low : factor.high)[lane] =
                bytes([&](unsigned b) { return schoolbook(matrix[c + b / 2][g], b % 2, part); });
            for (unsigned which = 0; which < 3; which++) {
                factor.limbs[part][which][lane] = bytes([&](unsigned b) {
                    return b / 2 == part ? limb(matrix[c + b % 2][g], which) : 0;
                });
            }
        }
    }
}

// The weight of one input pair in one output pair.
uint32_t weight(bool inverse, unsigned out, unsigned in) {
    return inverse ? POWERS[(0U - EXPONENTS[in] * out) % 256] * INVERSE_128 % Q
                   : POWERS[EXPONENTS[out] * in % 256];
}

void fill(Direction &direction, bool inverse) {
    const auto &rows = ROW_FACTORS[inverse];
    const auto &twiddles = TWIDDLES[inverse];
    lay_out(direction.rows, [&](unsigned m, unsigned k) { return rows[m][k]; });
    lay_out(direction.columns, COLUMN_FACTORS[inverse]);
    for (unsigned lane = 0; lane < 32; lane++) {
        const unsigned g = lane / 4, c = 2 * (lane % 4);
        direction.twiddles[lane] = {fraction(twiddles[g][c]), fraction(twiddles[g][c + 1]),
                                    fraction(twiddles[g + 8][c]), fraction(twiddles[g + 8][c + 1])};
    }
    for (unsigned i = 0; i < 8; i++) {
        lay_out(direction.merged[i],
                [&](unsigned m, unsigned k) { return uint32_t{rows[m][k]} * twiddles[m][i] % Q; });
        for (unsigned j = 0; j < 8; j++) {
            lay_out(direction.whole[i][j], [&](unsigned m, unsigned k) {
                return weight(inverse, 16 * i + m, 16 * j + k);
            });
        }
    }
    for (unsigned i = 0; i < 128; i++) {
        const unsigned exponent = EXPONENTS[i] / 2U;
        direction.butterflies[i] = fraction(POWERS[(inverse ? 0U - exponent : exponent) % 256]);
    }
    direction.butterflies[0] = fraction(inverse ? INVERSE_128 : 1); // the factor at the end
}

} // namespace

std::unique_ptr<Tables> make_tables() {
    auto tables = std::make_unique<Tables>();
    fill(tables->directions[0], false);
    fill(tables->directions[1], true);
    for (unsigned lane = 0; lane < 32; lane++) {
        const auto gamma = [&](unsigned i) { return fraction(POWERS[EXPONENTS[4 * lane + i]]); };
        tables->gammas[lane] = {gamma(0), gamma(1), gamma(2), gamma(3)};
    }
    return tables;
}

} // namespace twiddle
