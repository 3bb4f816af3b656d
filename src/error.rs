//! The library's one error type.

use std::path::PathBuf;

use ash::vk;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. A call that reports misuse has recorded nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// More was asked for than this library or the device allows.
    #[error("{what}: {needed} needed, but the limit is {limit}")]
    Limit {
        /// What is counted.
        what: String,
        /// How much was asked for.
        needed: u64,
        /// How much there is.
        limit: u64,
    },
    /// An image or a history of size zero.
    #[error("{0} cannot be zero")]
    Zero(&'static str),
    /// An image does not have the size of the frames.
    #[error("{what} is {}x{}, but the frames are {}x{}", .found.width, .found.height, .expected.width, .expected.height)]
    WrongSize {
        /// Which image.
        what: String,
        /// Its size.
        found: vk::Extent2D,
        /// The size of the frames.
        expected: vk::Extent2D,
    },
    /// An image's format does not suit its use.
    #[error("{what} cannot have the format {format:?}: {reason}")]
    WrongFormat {
        /// Which image.
        what: String,
        /// Its format.
        format: vk::Format,
        /// What is needed instead.
        reason: &'static str,
    },
    /// An image was created without a usage that its use needs.
    #[error("{what} needs the usage {needed:?}")]
    MissingUsage {
        /// Which image.
        what: String,
        /// The usage that it lacks.
        needed: vk::ImageUsageFlags,
    },
    /// An image has the wrong number of samples.
    #[error("{what} has {} samples a pixel, but needs {}", .found.as_raw(), .expected.as_raw())]
    WrongSamples {
        /// Which image.
        what: String,
        /// Its samples.
        found: vk::SampleCountFlags,
        /// The samples of the images that it is used with.
        expected: vk::SampleCountFlags,
    },
    /// A frame further back than the ring reaches.
    #[error("age {age} is beyond a ring of {length} frames")]
    AgeBeyondRing {
        /// How many frames back.
        age: u32,
        /// The ring's length.
        length: u32,
    },
    /// A ring was read before its first frame.
    #[error("the ring holds no frame yet; write or push one first")]
    EmptyRing,
    /// A pass would write an image that it reads.
    #[error("{0} is both an input and the output")]
    OutputIsInput(String),
    /// An effect's name or parameters are wrong.
    #[error("{0}")]
    Parameter(String),
    /// The frames do not offer what an effect needs.
    #[error("{effect} {needs}")]
    Unsuitable {
        /// The effect's name.
        effect: &'static str,
        /// What it needs, and the way out.
        needs: &'static str,
    },
    /// A file that an effect names cannot be used.
    #[error("{}: {reason}", .path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A user's shader does not compile. The compiler's report gives the file and line.
    #[error("the shader does not compile:\n{0}")]
    Compile(String),
    /// Vulkan, or a part of it that is needed, is not on this machine.
    #[error("{0}")]
    Unavailable(String),
    /// The device or the host ran out of memory.
    #[error("out of memory; try smaller frames or a shorter history")]
    OutOfMemory,
    /// The driver reset or lost the device.
    #[error("the Vulkan device was lost; the driver may have reset it")]
    DeviceLost,
    /// The driver refused a window that it claims to support.
    #[error("the driver cannot present to this display ({call} gave {result:?}); try another device")]
    CannotPresent {
        /// The Vulkan call.
        call: &'static str,
        /// What it returned.
        result: vk::Result,
    },
    /// The allocator failed, other than for lack of memory.
    #[error("cannot allocate GPU memory: {0}")]
    Allocator(gpu_allocator::AllocationError),
    /// Any other failure of a Vulkan call.
    #[error("Vulkan failed with {0:?}")]
    Vulkan(vk::Result),
}

impl Error {
    /// Refuses `needed` if it is over `limit`. `what` is only formatted then.
    pub(crate) fn check_limit(
        what: impl std::fmt::Display,
        needed: impl Into<u64>,
        limit: impl Into<u64>,
    ) -> Result<()> {
        let (needed, limit) = (needed.into(), limit.into());
        if needed > limit { Err(Self::Limit { what: what.to_string(), needed, limit }) } else { Ok(()) }
    }
}

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Self::OutOfMemory
            }
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            other => Self::Vulkan(other),
        }
    }
}

impl From<gpu_allocator::AllocationError> for Error {
    fn from(error: gpu_allocator::AllocationError) -> Self {
        match error {
            gpu_allocator::AllocationError::OutOfMemory => Self::OutOfMemory,
            other => Self::Allocator(other),
        }
    }
}
