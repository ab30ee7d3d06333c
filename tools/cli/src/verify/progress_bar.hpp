#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ostream>
#include <string>

namespace bitstep::cli {

/// A progress bar on one line of a terminal.
class ProgressBar {
public:
    static constexpr std::chrono::milliseconds period{100};

    ProgressBar(std::ostream& terminal, std::uint64_t bytes, std::size_t files)
        : terminal_(terminal), bytes_(std::max<std::uint64_t>(bytes, 1)), files_(files) {}

    void draw(std::uint64_t bytes_done, std::size_t files_done) {
        constexpr std::size_t width = 30;
        // A replay may have grown since it was measured.
        const std::size_t percent = std::min(bytes_done, bytes_) * 100 / bytes_;
        std::string bar(percent * width / 100, '#');
        bar.resize(width, '.');
        terminal_ << "\r[" << bar << "] " << percent << "%, " << files_done << " of " << files_
                  << " files" << std::flush;
        is_drawn_ = true;
    }

    /// Clears the line for other output.
    void erase() {
        if (is_drawn_) terminal_ << "\r\x1b[K" << std::flush;
        is_drawn_ = false;
    }

private:
    std::ostream& terminal_;
    std::uint64_t bytes_;
    std::size_t files_;
    bool is_drawn_ = false;
};

}  // namespace bitstep::cli
