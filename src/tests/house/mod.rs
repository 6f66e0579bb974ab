//! The server's own players at live tables.

mod config_file;
mod hearing;
mod live_tables;
mod models;
mod reviews;
