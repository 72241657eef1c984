// The schedules with which check_programs.py tiles and vectorizes each addition.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @tiled(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match ops{["linalg.add"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %tiles, %loops = transform.structured.tile_using_forall %ops tile_sizes [2]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }

  transform.named_sequence @vectorized(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match ops{["linalg.add"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %tiles, %loops = transform.structured.tile_using_for %ops tile_sizes [3]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.structured.vectorize %tiles vector_sizes [3] : !transform.any_op
    transform.yield
  }
}
