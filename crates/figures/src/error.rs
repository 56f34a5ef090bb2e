//! Why a picture cannot be drawn.

/// A figure that could not be drawn.
#[derive(Debug, thiserror::Error)]
#[error("cannot draw it: {0}")]
pub struct RenderError(pub(crate) String);
