// The dimensions of word-level Montgomery multiplication, for a q of `width` bits.
package twiddle_mont_pkg;

  // R is 2^(8·words), and more than 4q.
  function automatic int unsigned mont_words(int unsigned width);
    return (width + 2 + 7) / 8;
  endfunction

  // Operands wider than a DSP block's are multiplied in 16-bit halves.
  function automatic bit mont_splits(int unsigned width);
    return width > 16;
  endfunction

  function automatic int unsigned mont_value_width(int unsigned width);
    return mont_splits(width) ? 34 : 2 * width + 2;
  endfunction

  function automatic int unsigned mont_latency(int unsigned width, bit deep);
    return 2 + mont_words(width) * (deep ? 2 : 1);
  endfunction

endpackage
