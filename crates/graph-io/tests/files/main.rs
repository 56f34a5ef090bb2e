//! Files as people save them, read through the public interface.

mod documents;
mod edge_lists;
mod formats;
mod labels;
mod limits;
mod properties;
mod real_data;
mod support;
mod times;
mod weights;
mod writing;
