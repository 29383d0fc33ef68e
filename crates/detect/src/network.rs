//! YuNet on rten.

use std::sync::{Arc, LazyLock};

use rten::{
    Model, ModelOptions, NodeId, RunOptions, ShapeInferenceMode, ThreadPool, ValueView, op_registry,
};

use crate::canvas::Canvas;
use crate::decode::Grid;
use crate::{DetectError, Detection};

const STRIDES: [usize; 3] = [8, 16, 32];
/// The outputs at each stride, and the values that each has for a cell.
const OUTPUTS: [(&str, usize); 4] = [("cls", 1), ("obj", 1), ("bbox", 4), ("kps", 10)];

pub(crate) struct Network {
    model: Model,
    input: NodeId,
    outputs: Vec<NodeId>,
}

impl Network {
    pub(crate) fn load(weights: &[u8]) -> Result<Self, DetectError> {
        // The rest are what the export with free sides works out its shapes with.
        let operators = op_registry!(
            Add, Conv, MaxPool, Relu, Reshape, Resize, Sigmoid, Transpose, Concat, Gather, Shape,
            Unsqueeze
        );
        let mut options = ModelOptions::with_ops(operators);
        let model = options.shape_inference(ShapeInferenceMode::Off).load(with_free_sides(weights));
        let model = model.map_err(DetectError::weights)?;
        let node = |name: &str| model.node_id(name).map_err(DetectError::weights);
        let names =
            STRIDES.iter().flat_map(|stride| OUTPUTS.map(|(kind, _)| format!("{kind}_{stride}")));
        let outputs = names.map(|name| node(&name)).collect::<Result<_, _>>()?;
        Ok(Self { input: node("input")?, outputs, model })
    }

    /// Every prediction that is at least so confident, in the canvas's coordinates.
    pub(crate) fn candidates(
        &self,
        canvas: &Canvas,
        least_confidence: f32,
    ) -> Result<Vec<Detection>, DetectError> {
        let size = canvas.size();
        let input = ValueView::from_shape([1, 3, size.height, size.width], canvas.planes());
        let inputs = vec![(self.input, input.expect("a canvas has three planes").into())];
        let outputs =
            on_own_threads(|options| self.model.run(inputs, &self.outputs, Some(options)));
        let mut outputs =
            outputs.map_err(DetectError::weights)?.into_iter().zip(OUTPUTS.iter().cycle());

        let mut candidates = Vec::new();
        for stride in STRIDES {
            let mut next = || {
                let (output, &(kind, depth)) = outputs.next().expect("one value for each output");
                let (shape, values) =
                    output.into_shape_vec::<f32, 3>().map_err(DetectError::weights)?;
                let fits = shape == [1, size.area() / (stride * stride), depth];
                fits.then_some(values)
                    .ok_or_else(|| DetectError::weights(format!("{kind} has the shape {shape:?}")))
            };
            let columns = size.width / stride;
            let grid = Grid {
                stride,
                columns,
                class: next()?,
                object: next()?,
                boxes: next()?,
                points: next()?,
            };
            candidates.extend(grid.candidates(least_confidence));
        }
        Ok(candidates)
    }
}

/// OpenCV's file declares a 640×640 input, which rten enforces although no operator depends on it.
/// In ONNX's encoding a side named by one letter is as long as a side of 640, so the declaration
/// can be changed in place.
fn with_free_sides(weights: &[u8]) -> Vec<u8> {
    const FIXED: &[u8; 10] = b"\x0a\x03\x08\x80\x05\x0a\x03\x08\x80\x05";
    const FREE: &[u8; 10] = b"\x0a\x03\x12\x01h\x0a\x03\x12\x01w";
    let mut freed = weights.to_vec();
    if let Some(start) = weights.windows(FIXED.len()).rposition(|bytes| bytes == FIXED) {
        freed[start..start + FREE.len()].copy_from_slice(FREE);
    }
    freed
}

/// Gives rten one thread when called from a rayon worker, whose siblings have photos of their own,
/// and otherwise as many as rayon has.
fn on_own_threads<Output: Send>(run: impl FnOnce(RunOptions) -> Output + Send) -> Output {
    thread_local! {
        static ALONE: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1));
    }
    static SHARED: LazyLock<Arc<ThreadPool>> =
        LazyLock::new(|| Arc::new(ThreadPool::with_num_threads(rayon::current_num_threads())));
    let options = |pool| RunOptions::default().with_thread_pool(Some(pool));
    if rayon::current_thread_index().is_none() {
        return run(options(Arc::clone(&SHARED)));
    }
    // A worker that waited on rten's pool itself would start on further photos meanwhile, and hold
    // them all in memory. Joining a plain thread blocks it.
    let options = options(ALONE.with(Arc::clone));
    let outcome = std::thread::scope(|scope| scope.spawn(|| run(options)).join());
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
