#include <sstream>

#include "verify/results.hpp"
#include "xml_text.hpp"

namespace bitstep::cli {
namespace {

void write_lines(std::ostream& out, const std::string& text) {
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line);) out << xml_text(line) << '\n';
}

// GitLab shows only an element's text, so the text repeats the `message`.
void write_failure(std::ostream& out, const FileCheck& file) {
    const Verification& found = file.found;
    const char* const element = found.error ? "error" : "failure";
    const std::string headline = xml_text(headline_of(file));
    out << "      <" << element << " message=\"" << headline << "\">" << headline << '\n';
    if (found.error && found.divergence) out << xml_text(found.divergence->message) << '\n';
    write_lines(out, details_of(file));
    if (!file.not_updated.empty()) out << "not updated: " << xml_text(file.not_updated) << '\n';
    out << "</" << element << ">\n";
}

void write_test_case(std::ostream& out, const FileCheck& file) {
    out << R"(    <testcase classname="bitstep.verify" name=")" << xml_text(file.path)
        << R"(" time=")" << file.seconds << "\">\n";
    const bool has_passed = file.found.outcome() == Verification::Outcome::passed;
    if (!has_passed) write_failure(out, file);
    if (file.found.code) {
        out << "      <system-out>";
        if (has_passed && file.update) write_lines(out, "updated\n" + details_of(file));
        out << "ran " << xml_text(code_of(file)) << "</system-out>\n";
    }
    out << "    </testcase>\n";
}

}  // namespace

std::string results_junit(std::span<const FileCheck> files) {
    using enum Verification::Outcome;
    double seconds = 0;
    for (const FileCheck& file : files) seconds += file.seconds;
    std::ostringstream out;
    out.precision(3);
    out << std::fixed << R"(<?xml version="1.0" encoding="UTF-8"?>)" << "\n<testsuites>\n"
        << R"(  <testsuite name="bitstep verify" tests=")" << files.size() << R"(" failures=")"
        << count_of(files, diverged) + count_of(files, incomplete) << R"(" errors=")"
        << count_of(files, unusable) << R"(" time=")" << seconds << "\">\n";
    for (const FileCheck& file : files) write_test_case(out, file);
    out << "  </testsuite>\n</testsuites>\n";
    return out.str();
}

}  // namespace bitstep::cli
