#include "session/sessions.hpp"

#include <algorithm>
#include <utility>

namespace bitstep::host {

Sessions::Sessions(const Settings& settings, Runtime& runtime, std::shared_ptr<GuestTotals> totals)
    : settings_(settings),
      runtime_(runtime),
      totals_(std::move(totals)),
      strangers_account_(std::make_shared<Account>(Grant{}, settings, totals_)) {}

RpcResult<Sessions::Admission> Sessions::add(std::shared_ptr<Session> session) {
    const std::scoped_lock lock{mutex_};
    if (stopped_) return shutdown_refusal();
    const bool is_full = strangers_.size() + signed_in_.size() >= settings_.connections_max;
    if (is_full && strangers_.empty()) {
        return refusal("too_many_connections", "the server takes at most {} connections",
                       settings_.connections_max);
    }
    Admission admission{++last_number_};
    strangers_.emplace(admission.number, std::move(session));
    if (is_full) admission.evicted = strangers_.extract(strangers_.begin()).mapped();
    return admission;
}

RpcResult<std::shared_ptr<Account>> Sessions::sign_in(std::uint64_t number, const Grant& grant) {
    const std::scoped_lock lock{mutex_};
    const auto stranger = strangers_.find(number);
    const auto known = signed_in_.find(number);
    if (stranger == strangers_.end() && known == signed_in_.end()) {
        return refusal("too_many_connections", "this connection was closed to make room");
    }
    Ticket* const before = known != signed_in_.end() ? known->second.ticket : nullptr;
    if (before != nullptr && before->account->grant().ticket_id == grant.ticket_id) {
        return before->account;
    }
    const RpcResult<Ticket*> ticket = grant.role == Role::owner ? nullptr : count_guest(grant);
    if (!ticket) return ticket.error();
    uncount_guest(before);
    if (known != signed_in_.end()) {
        known->second.ticket = *ticket;
    } else {
        signed_in_.emplace(number, SignedIn{stranger->second, *ticket});
        strangers_.erase(stranger);
    }
    forget_idle_tickets();
    return *ticket != nullptr ? (*ticket)->account : nullptr;
}

RpcResult<Sessions::Ticket*> Sessions::count_guest(const Grant& grant) {
    // The rest is for the owner, and for connections that have yet to sign in.
    const std::size_t reserved = std::max<std::size_t>(1, settings_.connections_max / 16);
    if (guest_count_ >= share_for(grant.role, settings_.connections_max - reserved)) {
        return refusal("limit", "the server has no room for more connections with tickets");
    }
    Ticket& ticket = tickets_[grant.ticket_id];
    if (!ticket.account) ticket.account = std::make_shared<Account>(grant, settings_, totals_);
    if (ticket.connections >= settings_.ticket_connections_max) {
        return refusal("limit", "a ticket has a limit of {} connections",
                       settings_.ticket_connections_max);
    }
    ++ticket.connections;
    ++guest_count_;
    return &ticket;
}

void Sessions::uncount_guest(Ticket* ticket) {
    if (ticket == nullptr) return;
    --ticket->connections;
    --guest_count_;
}

void Sessions::forget_idle_tickets() {
    if (tickets_.size() <= next_sweep_size_) return;
    std::erase_if(tickets_, [now = runtime_.now()](const auto& entry) {
        const Ticket& ticket = entry.second;
        return ticket.connections == 0 && (!ticket.account || ticket.account->is_settled(now));
    });
    next_sweep_size_ = 2 * tickets_.size();
}

void Sessions::remove(std::uint64_t number) {
    const std::scoped_lock lock{mutex_};
    strangers_.erase(number);
    if (const auto removed = signed_in_.extract(number)) uncount_guest(removed.mapped().ticket);
}

std::vector<std::shared_ptr<Session>> Sessions::stop() {
    const std::scoped_lock lock{mutex_};
    stopped_ = true;
    std::vector<std::shared_ptr<Session>> all;
    all.reserve(strangers_.size() + signed_in_.size());
    for (const auto& [number, session] : strangers_) all.push_back(session);
    for (const auto& [number, entry] : signed_in_) all.push_back(entry.session);
    return all;
}

std::vector<std::pair<std::shared_ptr<Session>, Grant>> Sessions::guests_of(
    const std::string& world) const {
    const std::scoped_lock lock{mutex_};
    std::vector<std::pair<std::shared_ptr<Session>, Grant>> guests;
    for (const auto& [number, entry] : signed_in_) {
        if (entry.ticket == nullptr) continue;
        const Grant& grant = entry.ticket->account->grant();
        if (grant.world == world) guests.emplace_back(entry.session, grant);
    }
    return guests;
}

std::size_t Sessions::size() const {
    const std::scoped_lock lock{mutex_};
    return strangers_.size() + signed_in_.size();
}

}  // namespace bitstep::host
