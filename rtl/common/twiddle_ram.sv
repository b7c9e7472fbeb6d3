// Memory with one write port and one read port, which synthesis infers as block RAM. A read takes one
// cycle. A read of the address that is being written may give anything.
module twiddle_ram #(
  parameter  int unsigned Width     = 30,
  parameter  int unsigned Depth     = 512,
  localparam int unsigned AddrWidth = $clog2(Depth)
) (
  input  logic                 clk_i,
  input  logic                 write_i,
  input  logic [AddrWidth-1:0] write_addr_i,
  input  logic [Width-1:0]     write_data_i,
  input  logic                 read_i,
  input  logic [AddrWidth-1:0] read_addr_i,
  output logic [Width-1:0]     read_data_o
);

  (* no_rw_check *) logic [Width-1:0] words[Depth];

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_addr_i] <= write_data_i;
  end

  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= words[read_addr_i];
  end

endmodule
