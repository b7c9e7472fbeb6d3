// The few constants from which twiddles and scaling factors are made on the fly, in Montgomery's form.
// Combinational. Layer i combines blocks of m = 2^(i+1) coefficients; past the last, both its roots are 0.
module twiddle_pq_twiddles import twiddle_pq_pkg::*; (
  input  logic [1:0]       scheme_i,
  input  logic             inverse_i,
  input  logic [3:0]       step_layer_i,
  output logic [13:0]      step_o,  // the root of order m, or its inverse
  input  logic [3:0]       start_layer_i,
  output logic [13:0]      start_o,  // the root of order 2m, or for the inverse 1
  output logic [13:0]      gamma_step_o,  // 1/ψ
  output logic [1:0][13:0] gamma_start_o  // 1/n, and that over ψ^(n/2)
);

  logic [13:0] steps[128], starts[128], gamma_steps[4];
  logic [27:0] gamma_starts[4];

  for (genvar scheme = 0; scheme < 4; scheme++) begin : g_scheme
    localparam int N = size_of(scheme);
    localparam int unsigned Scale = power(N, modulus_of(scheme) - 2, modulus_of(scheme));
    localparam logic [13:0] One = psi_power(scheme, 0, 1), Step = psi_power(scheme, -1, 1);
    localparam logic [27:0] Start = {psi_power(scheme, -N / 2, Scale), psi_power(scheme, 0, Scale)};
    assign gamma_steps[scheme]  = Step;
    assign gamma_starts[scheme] = Start;

    for (genvar layer = 0; layer < 16; layer++) begin : g_layer
      localparam int Half = N >> layer + 1;
      localparam logic [13:0] Forward = psi_power(scheme, 2 * Half, 1);
      localparam logic [13:0] Inverse = psi_power(scheme, -2 * Half, 1);
      localparam logic [13:0] Root    = psi_power(scheme, Half, 1);
      assign steps[32*scheme+layer]     = Half == 0 ? '0 : Forward;
      assign steps[32*scheme+16+layer]  = Half == 0 ? '0 : Inverse;
      assign starts[32*scheme+layer]    = Half == 0 ? '0 : Root;
      assign starts[32*scheme+16+layer] = Half == 0 ? '0 : One;
    end
  end

  assign step_o        = steps[{scheme_i, inverse_i, step_layer_i}];
  assign start_o       = starts[{scheme_i, inverse_i, start_layer_i}];
  assign gamma_step_o  = gamma_steps[scheme_i];
  assign gamma_start_o = gamma_starts[scheme_i];

endmodule
