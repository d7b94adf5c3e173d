// Generates the gRPC client. protox reads the .proto file, so protoc need not be installed.
fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo:rerun-if-changed=referee.proto");
    tonic_prost_build::configure()
        .build_server(false)
        .build_transport(false)
        .compile_fds(protox::compile(["referee.proto"], ["."])?)?;
    Ok(())
}
