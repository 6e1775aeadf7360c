"""Who may use each route, socket and tool. One that is missing here fails test_access.py."""

ROUTES = {
    # Anyone, signed in or not.
    "public": """
        GET /account | POST /account/login | POST /account/setup | POST /account/pair
    """,
    # Any member, on what is their own or everyone's.
    "member": """
        POST /account/logout | POST /account/password | GET /account/logins | POST /account/pairings
        GET POST /account/tokens | GET /account/usage
        GET /chat/offer | POST /chat/transport
        POST /chat | POST /chat/stream | GET /sessions | GET POST /chats | GET /chats/offer
        GET POST DELETE /files | GET /files/content | POST /files/folders | POST /files/move | GET /files/search
        GET PUT /files/text | GET POST /hosts
        PUT DELETE /library/favourites/{id} | GET /library/groups/{kind} | GET /library/groups/{kind}/{id}
        DELETE /library/history | POST /library/history/{id} | GET POST /library/playlists | GET /library/queue
        GET /library/songs | GET /library/songs/by-id | GET /library/songs/{id}/cover | GET /library/songs/{id}/file
        GET /library/songs/{id}/lyrics | GET /library/stream
        GET /channels/bots | POST /channels/code | GET /channels/senders | GET /channels/voice | POST /channels/voice/hear
        POST /channels/voice/speak | GET PATCH /memory | POST /memory/documents | GET POST /memory/facts
        GET PUT /memory/pages | POST DELETE /memory/queue | GET /memory/search
        GET /mcp/beside | POST /mcp/parse | GET POST /mcp/servers
        GET POST /projects | GET /projects/catalog | POST /projects/import
        GET /settings/presets
        GET /settings/decisions | GET PUT /settings/preferences | GET POST /settings/rules | GET POST /settings/schedules
        GET /skills | GET /skills/export | POST /skills/import | POST /skills/{kind}
    """,
    # The member whose thing it is.
    "private": """
        DELETE /account/logins/{login_id} | DELETE /account/tokens/{token_id}
        GET PATCH DELETE /chats/{id} | GET /chats/{id}/export | POST /chats/{id}/fork | POST /chats/{id}/messages
        POST /chats/{id}/messages/{message_id}/again | GET /chats/{id}/messages/{message_id}/images/{hash}
        POST /chats/{id}/responses | GET /chats/{id}/runs/{run_id} | POST /chats/{id}/stop
        POST /channels/voice/answer | GET /channels/voice/reply
        DELETE /memory/documents/{id} | DELETE /memory/facts/{id} | POST /memory/facts/{id}/keep
        GET DELETE /sessions/{id} | POST /sessions/{id}/stop
        PUT DELETE /hosts/{id} | GET /hosts/{id}/devices | GET /hosts/{id}/plugins | POST /hosts/{id}/scan
        POST /hosts/{id}/tone | POST /hosts/{id}/delay | POST /hosts/{id}/trusted
        POST /library/mixes | GET /jobs/{id} | POST /jobs/{id}/cancel | GET /jobs/{id}/file
        PUT DELETE /library/playlists/{id} | POST /library/playlists/{id}/move | POST /library/playlists/{id}/songs
        PUT DELETE /mcp/servers/{id} | POST /mcp/servers/{id}/sign-in | POST /mcp/servers/{id}/sign-out
        POST /mcp/servers/{id}/test | GET /mcp/servers/{id}/{issuer}/callback
        DELETE /projects/{id} | DELETE /projects/{id}/remains | POST /projects/{id}/restore
        PUT DELETE /projects/{id}/shares/{member_id}
        PUT DELETE /settings/rules/{id} | PUT DELETE /settings/schedules/{id}
        GET PUT PATCH DELETE /skills/{kind}/{name}
    """,
    "private or owner": "DELETE /channels/senders/{id} | DELETE /library/mixes/{id}",
    # Whoever has the project.
    "viewer": """
        GET /projects/{id} | GET /projects/{id}/assets/{hash}/peaks | GET /projects/{id}/candidates
        GET /projects/{id}/changes | POST /projects/{id}/duplicate | POST /projects/{id}/exports
        GET /projects/{id}/history | POST /projects/{id}/listen | GET /projects/{id}/shares | GET /projects/{id}/sounds
        GET /library/projects/{id}/reference | GET PATCH /projects/{id}/board | GET /projects/{id}/board/chats
    """,
    # The project's owner and its editors.
    "editor": """
        POST /projects/{id}/assets | DELETE /projects/{id}/candidates/{candidate_id}
        POST /projects/{id}/candidates/{candidate_id}/adopt | POST /projects/{id}/changes/{number}/undo
        POST /projects/{id}/edits | POST /projects/{id}/import | POST /projects/{id}/redo | POST /projects/{id}/undo
        POST /projects/{id}/takes | POST /projects/{id}/tracks/{track}/freeze | POST /projects/{id}/versions
        POST /projects/{id}/versions/{version_id}/restore
        POST /library/projects/{id}/clips | PUT DELETE /library/projects/{id}/reference
    """,
    # The installation's owner.
    "owner": """
        GET POST /account/members | PUT DELETE /account/members/{member_id} | POST /account/members/{member_id}/reset
        GET POST /channels/adapters | PUT DELETE /channels/adapters/{id} | POST /channels/adapters/{id}/token
        GET POST /channels/services | PUT DELETE /channels/services/{id}
        GET PUT /files/web | GET POST /library/folders | DELETE /library/folders/{id} | GET /library/folders/{id}/problems
        POST DELETE /library/folders/{id}/scan | DELETE /library/missing
        GET POST /settings/models | PUT DELETE /settings/models/{id} | POST /settings/models/{id}/test
        GET POST /settings/providers | PUT DELETE /settings/providers/{id} | POST /settings/providers/{id}/models
    """,
    # No person: a host or a command, with a token or a ticket of its own.
    "machine": """
        GET /host/files/{hash} | POST /host/states | POST /host/takes | POST /tools/local
    """,
}
# Pages outside the API hold nobody's data, but for the admin, which is the owner's.
PAGES = {
    "health",
    "authority.crt",
    "manifest.webmanifest",
    "icon-",
    "sw.js",
    "forget",
    "(?:|(?:setup|",
    "admin/",
    "api/",
}
SOCKETS = {
    "ws/projects/<int:id>": "viewer",
    "ws/projects/<int:id>/audio": "viewer",
    "ws/chats/<int:id>": "private",
    "ws/me": "member",
    "ws/devices": "member",
    "ws/host": "machine",
    "^ws/onebot(?:/api|/event)?/?$": "machine",
}
TOOLS = {
    # These reach the caller's own chat, files, skills, memory or devices, and at most read their current project.
    "member": """
        read write edit replace grep glob list lint bash terminal run_code web_search web_fetch skill unpack_skill
        delegate task_result message_agent load_tools ask_user change_mode todo goal retrieve_tool_result music_player
        recall forget
    """,
    "viewer": "midi_query midi_inspect listen transport export",
    # Some of their actions only read.
    "editor": "project candidate track mix automate midi_write midi_diff midi_batch_edit structure clips plugin freeze use_song",
}


def routes():
    entries = ((rule, entry.split()) for rule, text in ROUTES.items() for entry in text.replace("|", "\n").splitlines())
    return {(method, f"/api{words[-1]}"): rule for rule, words in entries for method in words[:-1]}
