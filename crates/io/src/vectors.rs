//! Reading another system's vectors from NumPy's `.npy`.

use std::io;
use std::path::Path;

use gaborface_tensor::Matrix;
use npyz::half::f16;
use npyz::{DType, Deserialize, NpyFile, Order};

use crate::{Cause, Error};

/// Reads a two-dimensional array of `float16`, `float32` or `float64`, in either byte order and
/// either memory order. Every value must be finite as an `f32`.
pub fn read_vectors(path: impl AsRef<Path>) -> Result<Matrix, Error> {
    let path = path.as_ref();
    let bytes = std::fs::read(path).map_err(|error| Cause::Read(error).at(path))?;
    parse(&bytes).map_err(|problem| Cause::Vectors(problem).at(path))
}

fn parse(bytes: &[u8]) -> Result<Matrix, String> {
    let damaged = |error: io::Error| {
        format!("not a whole .npy file ({error}); write one array with numpy.save")
    };
    let file = NpyFile::new(bytes).map_err(damaged)?;
    let (rows, cols) = match *file.shape() {
        [rows @ (1..), cols @ (1..)] if rows.saturating_mul(cols) <= bytes.len() as u64 => {
            (rows as usize, cols as usize)
        }
        [(1..), (1..)] => return Err(damaged(io::ErrorKind::UnexpectedEof.into())),
        ref shape => {
            return Err(format!(
                "the array's shape is {shape:?}; give a row of values for each photo, as \
                 array.reshape(len(array), -1) does"
            ));
        }
    };
    let (order, kind) = (file.order(), file.dtype());
    let values = match &kind {
        DType::Plain(plain) => match &plain.to_string()[1..] {
            "f2" => Some(values(file, f16::to_f32)),
            "f4" => Some(values(file, |value: f32| value)),
            "f8" => Some(values(file, |value: f64| value as f32)),
            _ => None,
        },
        _ => None,
    };
    let unsupported =
        || format!("the type {} is not supported; save array.astype(\"float32\")", name(&kind));
    let values = values.ok_or_else(unsupported)?.map_err(damaged)?;
    let vectors = Matrix::from_fn(rows, cols, |row, col| match order {
        Order::C => values[row * cols + col],
        Order::Fortran => values[col * rows + row],
    });
    match vectors.as_slice().iter().position(|value| !value.is_finite()) {
        Some(at) => Err(format!(
            "row {}, counted from 0, has a value that is not finite in column {}; compute it again, \
             or leave its photo out",
            at / cols,
            at % cols
        )),
        None => Ok(vectors),
    }
}

fn values<T: Deserialize>(file: NpyFile<&[u8]>, convert: fn(T) -> f32) -> io::Result<Vec<f32>> {
    file.data::<T>().map_err(io::Error::other)?.map(|value| value.map(convert)).collect()
}

/// A type as NumPy prints it, with its code in the file.
fn name(kind: &DType) -> String {
    let DType::Plain(plain) = kind else { return kind.descr() };
    let bits = plain.size_field().saturating_mul(8);
    let word = match plain.type_char().to_str() {
        "i" => format!("int{bits}"),
        "u" => format!("uint{bits}"),
        "f" => format!("float{bits}"),
        "c" => format!("complex{bits}"),
        "b" => "bool".into(),
        "O" => "object".into(),
        _ => return kind.descr(),
    };
    format!("{word} ({})", kind.descr())
}
