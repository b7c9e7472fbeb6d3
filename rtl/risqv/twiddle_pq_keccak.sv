// One round of Keccak-f[1600] (FIPS 202, section 3.3), on lanes in the order x + 5y. Combinational.
// Unless it is enabled, the result is zero: then most of the logic is still, and a register can OR it in.
module twiddle_pq_keccak (
  input  logic              enable_i,
  input  logic [4:0]        round_i,
  input  logic [24:0][63:0] state_i,
  output logic [24:0][63:0] state_o
);

  // Algorithm 2.
  function automatic int rotation(int lane);
    int x = 1, y = 0, found = 0;
    for (int t = 0; t < 24; t++) begin
      int next_y = (2 * x + 3 * y) % 5;
      if (x + 5 * y == lane) found = (t + 1) * (t + 2) / 2 % 64;
      x = y;
      y = next_y;
    end
    return found;
  endfunction

  // Algorithm 5. Bit j of a round's seven goes to bit 2^j - 1 of the first lane.
  function automatic logic [31:0][6:0] round_bits();
    logic [7:0] register = 8'h01;
    round_bits = '0;
    for (int t = 0; t < 7 * 24; t++) begin
      round_bits[t/7][t%7] = register[0];
      register = {register[6:0], 1'b0} ^ (register[7] ? 8'h71 : 8'h00);
    end
  endfunction

  function automatic logic [63:0] rotated(logic [63:0] lane, int count);
    return lane << count | lane >> 64 - count;
  endfunction

  localparam logic [31:0][6:0] RoundBits = round_bits();

  logic [63:0] parity[5], effect[5], moved[25], constant;

  always_comb begin
    constant = '0;
    for (int j = 0; j < 7; j++) constant[2**j-1] = enable_i && RoundBits[round_i][j];
  end

  for (genvar x = 0; x < 5; x++) begin : g_column
    assign parity[x] = state_i[x] ^ state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];
    assign effect[x] = parity[(x+4)%5] ^ rotated(parity[(x+1)%5], 1);

    for (genvar y = 0; y < 5; y++) begin : g_lane
      localparam int Rotation = rotation(x + 5 * y);
      assign moved[y+5*((2*x+3*y)%5)] = enable_i ? rotated(state_i[x+5*y] ^ effect[x], Rotation) : '0;
      assign state_o[x+5*y] = moved[x+5*y] ^ ~moved[(x+1)%5+5*y] & moved[(x+2)%5+5*y]
                            ^ (x + y == 0 ? constant : '0);
    end
  end

endmodule
