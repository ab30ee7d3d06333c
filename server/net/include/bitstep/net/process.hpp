// What a program that serves until it is told to stop needs of its process.
#pragma once

namespace bitstep::net {

/// Holds back SIGINT and SIGTERM for `wait_for_stop_signal`, turns the signals of failed writes
/// into errors, and allows as many open files as the system will. Call it before any thread starts.
void prepare_process();

/// Returns at the first SIGINT or SIGTERM. A second one then ends the process at once.
void wait_for_stop_signal();

}  // namespace bitstep::net
