// What a unit asks of hbs_word_mover.
package hbs_move_pkg;
  typedef enum logic [1:0] {
    MoveRead,   // word `first` to the result; also stands for "no move"
    MoveWrite,  // rs1 and rs2 to the lane whose low half is word `first`
    MoveLoad,   // memory to the words from `first` up to but not including `stop`
    MoveStore   // those words to memory
  } move_kind_e;

  typedef struct packed {
    move_kind_e kind;
    logic       accumulate;  // XOR into the words instead of replacing them
    logic [6:0] first;
    logic [6:0] stop;
  } move_t;
endpackage
