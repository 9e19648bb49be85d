#include "pica200/studio/server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <httplib.h>

#include <random>

#include "pica200/base/embedded.h"
#include "pica200/base/error.h"

namespace pica200 {

EmbeddedFiles page_files();
EmbeddedFiles studio_page_files();

namespace studio {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr int kForbidden = 403;
constexpr int kNotFound = 404;

std::string random_token() {
    std::random_device entropy;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());
}

/// Takes as long wherever the two differ.
bool is_token(std::string_view given, std::string_view token) {
    if (given.size() != token.size()) return false;
    int difference = 0;
    for (std::size_t i = 0; i < token.size(); ++i) difference |= given[i] ^ token[i];
    return difference == 0;
}

void refuse(httplib::Response& response, int status, const std::string& reason) {
    response.status = status;
    response.set_content(reason + '\n', "text/plain");
}

/// Another site can reach loopback from the user's browser, directly or through a name that it points there.
/// The port is left out of it, so that the studio also works through a forwarded one.
bool admit_site(const httplib::Request& request, httplib::Response& response) {
    const std::string host = request.get_header_value("Host");
    const std::string name = host.substr(0, host.rfind(':'));
    if (name != kLoopback && name != "localhost") {
        refuse(response, kForbidden, "The studio answers only to the Host 127.0.0.1 or localhost.");
        return false;
    }
    if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
        refuse(response, kForbidden, "The studio answers no other Origin than its own page.");
        return false;
    }
    return true;
}

void send_page_file(const std::string& path, httplib::Response& response) {
    const std::string name = path == "/" ? "index.html" : path.substr(1);
    const auto content = find_embedded(name == "page.css" ? page_files() : studio_page_files(), name);
    if (!content) return refuse(response, kNotFound, "The studio has no such page.");
    const char* type = name.ends_with(".js") ? "text/javascript" : name.ends_with(".css") ? "text/css" : "text/html";
    response.set_content(content->data(), content->size(), type);
}

void send_answer(const Answer& answer, httplib::Response& response) {
    // Not a type of text, which httplib would spend longer compressing than the chip spent drawing.
    response.set_content(answer.facts.dump() + '\n', "application/octet-stream");
    response.body += text_of(answer.content);
}

}  // namespace

void serve(Session& session, int port, const std::function<void(const std::string&)>& on_listening) {
    const std::string token = random_token();
    httplib::Server server;
    server.set_tcp_nodelay(true);
    server.set_keep_alive_max_count(std::numeric_limits<int>::max());
    server.set_payload_max_length(kMaxJsonBytes);
    // Each open connection holds a thread, and a browser keeps six for all of its tabs.
    server.new_task_queue = [] { return new httplib::ThreadPool(16); };
    // httplib's own options would let a second studio share the port, and a browser inherit it.
    server.set_socket_options([](int socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        fcntl(socket, F_SETFD, FD_CLOEXEC);
    });
    server.set_default_headers(
        {{"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"},
         {"X-Content-Type-Options", "nosniff"},
         {"Referrer-Policy", "same-origin"},
         {"Cache-Control", "no-store"}});
    server.Get("/.*", [](const httplib::Request& request, httplib::Response& response) {
        if (admit_site(request, response)) send_page_file(request.path, response);
    });
    server.Post("/api/([a-z-]+)", [&](const httplib::Request& request, httplib::Response& response) {
        if (!admit_site(request, response)) return;
        if (!is_token(request.get_header_value("X-Token"), token))
            return refuse(response, kForbidden, "The token is wrong. Open the address that `pica200 studio` printed.");
        send_answer(session.answer(request.matches[1].str(), request.body), response);
    });

    const int bound = port == 0 ? server.bind_to_any_port(kLoopback) : server.bind_to_port(kLoopback, port) ? port : -1;
    if (bound < 0) {
        throw Error({.cause = fmt::format("cannot listen on port {} of {}: it is taken or reserved", port, kLoopback),
                     .remedy = "choose another with --port, or leave that out to take a free one"});
    }
    on_listening(fmt::format("http://{}:{}/?token={}", kLoopback, bound, token));
    server.listen_after_bind();
}

}  // namespace studio
}  // namespace pica200
