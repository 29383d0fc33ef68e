//! Finds YuNet's layers in an ONNX file, by walking back from its outputs.

use gaborface_tensor::Matrix;
use rten_onnx::onnx::{GraphProto, ModelProto, NodeProto};

use super::layers::{COLOURS, Layer, Weights};
use super::{Level, STRIDES};
use crate::DetectError;

type Result<T> = std::result::Result<T, DetectError>;

/// The outputs at each stride, in the order of a cell's values, and how many values each has.
const OUTPUTS: [(&str, usize); 4] = [("cls", 1), ("obj", 1), ("bbox", 4), ("kps", 10)];
const INPUT: &str = "input";

/// The network's levels, finest first.
pub(super) fn read(bytes: &[u8]) -> Result<[Level; 3]> {
    let model = ModelProto::parse_buf(bytes).map_err(DetectError::weights)?;
    let graph = Graph(model.graph.ok_or_else(|| DetectError::weights("there is no graph"))?);
    let mut trunk_start = INPUT;
    let mut level = |stride: usize| {
        let (head, features) = graph.head(stride)?;
        let (mut neck, mut trunk_end) = (Vec::new(), features);
        if stride != STRIDES[2] {
            let sum;
            (neck, sum) = graph.chain(features, |value| graph.source(value, "Add").is_ok())?;
            let addition = graph.source(sum, "Add")?;
            graph.source(operand(addition, 1)?, "Resize")?;
            trunk_end = operand(addition, 0)?;
        }
        let (trunk, _) = graph.chain(trunk_end, |value| value == trunk_start)?;
        trunk_start = trunk_end;
        Ok(Level { trunk, neck, head })
    };
    Ok([level(STRIDES[0])?, level(STRIDES[1])?, level(STRIDES[2])?])
}

struct Graph(GraphProto);

impl Graph {
    /// The operator that gives `value`, which must be of this kind.
    fn source(&self, value: &str, kind: &str) -> Result<&NodeProto> {
        let node = self.0.node.iter().find(|node| node.output.iter().any(|name| name == value));
        node.filter(|node| node.op_type.as_deref() == Some(kind))
            .ok_or_else(|| DetectError::weights(format!("no {kind} gives `{value}`")))
    }

    /// The layers that lead to `end` from the nearest value that `is_start`, and that value.
    fn chain<'a>(
        &'a self,
        end: &'a str,
        is_start: impl Fn(&str) -> bool,
    ) -> Result<(Vec<Layer>, &'a str)> {
        let (mut backwards, mut value) = (Vec::new(), end);
        while !is_start(value) {
            check(backwards.len() < self.0.node.len(), "its layers form a loop")?;
            if let Ok(pool) = self.source(value, "MaxPool") {
                backwards.push(Layer::Pool);
                value = operand(pool, 0)?;
                continue;
            }
            let (weights, shape);
            (weights, shape, value) = self.convolution(value)?;
            match shape {
                [_, _, 1, 1] => backwards.push(Layer::Pointwise(weights)),
                [_, 1, 3, 3] => backwards.push(Layer::Depthwise(weights)),
                [_, COLOURS, 3, 3] => backwards.extend([Layer::Pointwise(weights), Layer::Patches]),
                _ => return Err(DetectError::weights(format!("a kernel has the shape {shape:?}"))),
            }
        }
        Ok((backwards.into_iter().rev().collect(), value))
    }

    /// The four outputs at `stride` as one pair of layers, and the features that those read.
    fn head(&self, stride: usize) -> Result<(Vec<Layer>, &str)> {
        let (mut mixes, mut filters, mut features) = (Vec::new(), Vec::new(), None);
        for (kind, depth) in OUTPUTS {
            let name = format!("{kind}_{stride}");
            let linear =
                self.source(&name, "Sigmoid").map_or(Ok(&name[..]), |node| operand(node, 0))?;
            let transposed = operand(self.source(linear, "Reshape")?, 0)?;
            let planar = operand(self.source(transposed, "Transpose")?, 0)?;
            let (filter, filter_shape, mixed) = self.convolution(planar)?;
            let (mix, [outputs, .., height, width], input) = self.convolution(mixed)?;
            let fits =
                filter_shape == [depth, 1, 3, 3] && [outputs, height, width] == [depth, 1, 1];
            check(fits && *features.get_or_insert(input) == input, "its outputs are not YuNet's")?;
            mixes.push(mix);
            filters.push(filter);
        }
        let join = |parts: Vec<Weights>| {
            let factors = Matrix::beside(parts.iter().map(|part| &part.factors));
            let bias = parts.iter().flat_map(|part| &part.bias).copied().collect();
            Ok(Weights { factors: factors.map_err(DetectError::weights)?, bias, rectify: false })
        };
        let layers = vec![Layer::Pointwise(join(mixes)?), Layer::Depthwise(join(filters)?)];
        Ok((layers, features.expect("there are four outputs")))
    }

    /// The convolution, perhaps rectified, that gives `value`: its weights, the shape of its
    /// kernels (outputs, inputs, height, width), and its input.
    fn convolution(&self, value: &str) -> Result<(Weights, [usize; 4], &str)> {
        let rectifier = self.source(value, "Relu").ok();
        let node = self.source(rectifier.map_or(Ok(value), |node| operand(node, 0))?, "Conv")?;
        let (shape, kernels) = self.constant(operand(node, 1)?)?;
        let ([biases], bias) = self.constant(operand(node, 2)?)?;
        let [outputs, inputs, height, width] = shape;
        check(biases == outputs, "a layer's bias does not match its kernels")?;
        let taps = height * width;
        let factor = |row: usize, output: usize| {
            let (tap, input) = (row / inputs, row % inputs);
            kernels[(output * inputs + input) * taps + tap]
        };
        let factors = Matrix::from_fn(taps * inputs, outputs, factor);
        Ok((Weights { factors, bias, rectify: rectifier.is_some() }, shape, operand(node, 0)?))
    }

    /// The shape and the values of a stored array of floats.
    fn constant<const RANK: usize>(&self, name: &str) -> Result<([usize; RANK], Vec<f32>)> {
        let read = || {
            let tensor = self.0.initializer.iter().find(|it| it.name.as_deref() == Some(name))?;
            let sides: [i64; RANK] = tensor.dims[..].try_into().ok()?;
            let shape = sides.map(|side| side.clamp(0, 1024) as usize);
            let bytes = tensor.raw_data.as_ref()?.borrow();
            let values =
                Vec::from_iter(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes));
            let whole = !values.is_empty() && values.len() == shape.iter().product::<usize>();
            (whole && values.iter().all(|value| value.is_finite())).then_some((shape, values))
        };
        read().ok_or_else(|| DetectError::weights(format!("`{name}` is missing or damaged")))
    }
}

fn operand(node: &NodeProto, index: usize) -> Result<&str> {
    let name = node.input.get(index).map(String::as_str);
    name.ok_or_else(|| DetectError::weights("a layer lacks an input"))
}

pub(super) fn check(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(DetectError::weights(cause)) }
}
