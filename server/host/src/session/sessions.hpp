#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "quota/account.hpp"

namespace bitstep::host {

class Session;

/// The open connections and the accounts of their tickets. It enforces the limits on connections.
class Sessions {
public:
    struct Admission {
        /// Identifies the session in later calls. It is never 0.
        std::uint64_t number = 0;
        /// The oldest stranger, if it had to make room. The caller closes it.
        std::shared_ptr<Session> evicted;
    };

    Sessions(const Settings& settings, Runtime& runtime, std::shared_ptr<GuestTotals> totals);

    /// Adds a session as a stranger.
    RpcResult<Admission> add(std::shared_ptr<Session> session);
    /// Returns the account of the grant's ticket, or null for the owner.
    RpcResult<std::shared_ptr<Account>> sign_in(std::uint64_t number, const Grant& grant);
    void remove(std::uint64_t number);
    /// Takes no more sessions, and returns those that are open.
    std::vector<std::shared_ptr<Session>> stop();

    [[nodiscard]] const std::shared_ptr<Account>& strangers_account() const {
        return strangers_account_;
    }
    /// The sessions that signed in with a ticket for that world, and their grants.
    [[nodiscard]] std::vector<std::pair<std::shared_ptr<Session>, Grant>> guests_of(
        const std::string& world) const;
    [[nodiscard]] std::size_t size() const;

private:
    struct Ticket {
        std::shared_ptr<Account> account;
        std::size_t connections = 0;
    };
    struct SignedIn {
        std::shared_ptr<Session> session;
        /// Null for the owner.
        Ticket* ticket = nullptr;
    };

    RpcResult<Ticket*> count_guest(const Grant& grant);
    void uncount_guest(Ticket* ticket);
    void forget_idle_tickets();

    const Settings& settings_;
    Runtime& runtime_;
    const std::shared_ptr<GuestTotals> totals_;
    const std::shared_ptr<Account> strangers_account_;

    mutable std::mutex mutex_;
    /// Both by number, and so oldest first.
    std::map<std::uint64_t, std::shared_ptr<Session>> strangers_;
    std::map<std::uint64_t, SignedIn> signed_in_;
    /// A ticket stays until its quotas have recovered, so reconnecting does not reset them.
    std::map<std::string, Ticket> tickets_;
    std::size_t next_sweep_size_ = 0;
    std::size_t guest_count_ = 0;
    std::uint64_t last_number_ = 0;
    bool stopped_ = false;
};

}  // namespace bitstep::host
