use super::Block;

/// The lengths of a row-major tensor's axes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape(pub Vec<u64>);

impl Shape {
    /// Elements in the tensor.
    pub fn elements(&self) -> u64 {
        self.0.iter().product()
    }

    /// The longest axis; the last of equals.
    pub fn longest_axis(&self) -> usize {
        (0..self.0.len()).max_by_key(|&axis| self.0[axis]).unwrap_or(0)
    }

    /// The tensor with `axis` moved to the front, so that a cut along it is contiguous.
    pub fn axis_to_front(&self, axis: usize, tensor: Block) -> Block {
        transpose(tensor, self.0[..axis].iter().product(), self.0[axis])
    }

    /// The inverse of [`Shape::axis_to_front`].
    pub fn axis_back(&self, axis: usize, tensor: Block) -> Block {
        transpose(tensor, self.0[axis], self.0[..axis].iter().product())
    }
}

/// Transposes a matrix of equally long cells.
fn transpose(matrix: Block, rows: u64, columns: u64) -> Block {
    if matrix.is_empty() || rows == 1 || columns == 1 {
        return matrix;
    }
    let (rows, columns) = (rows as usize, columns as usize);
    let cell_bytes = matrix.len() / (rows * columns);
    let mut transposed = Block::zeroed(matrix.len());
    for (index, cell) in matrix.chunks_exact(cell_bytes).enumerate() {
        let start = (index % columns * rows + index / columns) * cell_bytes;
        transposed[start..start + cell_bytes].copy_from_slice(cell);
    }
    transposed
}
