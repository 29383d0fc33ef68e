use gaborface_tensor::{Border, ImageView, Pixel, Size};

use crate::bank::{Bank, Origin};
use crate::scale::Scale;
use crate::sink::Output;
use crate::{GaborError, GaborKernel, Scratch};

/// The real responses of one image. For many images of one size, keep a [`FilterPlan`].
///
/// ```
/// use gaborface_gabor::{Border, GaborKernel, Image, Size, gabor_filter};
///
/// // OpenCV: filter2D(image, CV_32F, getGaborKernel((21, 21), 4, 0, 10, 0.5, 0))
/// let size = Some(Size::new(21, 21));
/// let kernel = GaborKernel::new(4.0, 0.0, 10.0).with_aspect_ratio(0.5).with_size(size);
/// let stripes = Image::from_fn(Size::new(40, 30), |x, _| u8::from(x % 10 == 0));
/// let response = gabor_filter(stripes.view(), &[kernel], Border::Mirror)?;
/// assert!(response[20] > 0.0 && response[25] < 0.0);
/// # Ok::<(), gaborface_gabor::GaborError>(())
/// ```
pub fn gabor_filter<T: Pixel>(
    image: ImageView<'_, T>,
    kernels: &[GaborKernel],
    border: Border,
) -> Result<Vec<f32>, GaborError> {
    FilterPlan::new(kernels, image.size(), border)?.filter(image)
}

/// The real part of each filter's response at every pixel, in the order filter, row, column: what
/// OpenCV's `filter2D` gives with `getGaborKernel`.
#[derive(Debug, Clone)]
pub struct FilterPlan(pub(crate) Bank);

impl FilterPlan {
    /// A plan for 1 to 4,096 `kernels`, and images of `size` with this `border`.
    pub fn new(kernels: &[GaborKernel], size: Size, border: Border) -> Result<Self, GaborError> {
        Bank::dense(Scale::group(kernels, true)?, size, border).map(Self)
    }

    /// The number of values in all maps together.
    pub fn output_len(&self) -> usize {
        self.0.output_len()
    }

    /// Working memory for one thread.
    pub fn scratch(&self) -> Scratch {
        Scratch::default()
    }

    /// Writes the responses to `out`.
    pub fn filter_into<T: Pixel>(
        &self,
        image: ImageView<'_, T>,
        scratch: &mut Scratch,
        out: &mut [f32],
    ) -> Result<(), GaborError> {
        self.0.run(image, Origin::Zero, scratch, Output::Real(out))
    }

    /// The responses.
    pub fn filter<T: Pixel>(&self, image: ImageView<'_, T>) -> Result<Vec<f32>, GaborError> {
        Scratch::collect(self.output_len(), |scratch, out| self.filter_into(image, scratch, out))
    }
}
