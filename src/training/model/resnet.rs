//! torchvision's ResNet-50, on images of 224 × 224.

use super::{Kind, Model, Tensor};
use crate::base::msg::Msg;
use crate::training::Part;

/// The bottleneck blocks of each stage.
const STAGES: [usize; 4] = [3, 4, 6, 3];
const CLASSES: u64 = 1000;

pub fn resnet_50(title: Msg) -> Model {
    let (mut tensors, mut layers) = (Vec::new(), 1);
    // Most parameters are in the last stage, while the arithmetic is spread over all four.
    let mut convolve = |weights: u64, outputs: u64, side: u64, layer: usize| {
        let matrix = Tensor::matrix(weights * outputs, (Part::Layer, layer));
        tensors.push(Tensor { flops: matrix.flops * (side * side) as f64, ..matrix });
        tensors.extend([Tensor::idle(outputs, matrix.layer); 2]);
    };
    convolve(3 * 7 * 7, 64, 112, layers);
    let (mut inputs, mut side_before) = (64, 56);
    for (stage, &blocks) in STAGES.iter().enumerate() {
        let (narrow, side) = (64 << stage, 56 >> stage);
        for block in 0..blocks {
            layers += 1;
            convolve(inputs, narrow, side_before, layers);
            convolve(narrow * 3 * 3, narrow, side, layers);
            convolve(narrow, 4 * narrow, side, layers);
            if block == 0 {
                convolve(inputs, 4 * narrow, side, layers);
            }
            (inputs, side_before) = (4 * narrow, side);
        }
    }
    let head = (Part::Head, 1);
    tensors.extend([Tensor::matrix(inputs * CLASSES, head), Tensor::idle(CLASSES, head)]);
    tensors.reverse();
    Model { title, name: None, kind: Kind::Convolutional, tensors, layers, width: 0, notes: vec![] }
}
