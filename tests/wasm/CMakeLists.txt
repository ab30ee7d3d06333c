find_package(Threads REQUIRED)
bitstep_test(wasm bitstep::wasm Threads::Threads)
