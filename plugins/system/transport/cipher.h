// A connection's keys, and the sealing of its messages, with libsodium.
//
// The keys come from a Diffie-Hellman exchange in ristretto255 whose generator is a hash of the
// password, as in CPace. Both ends get the same keys only if their passwords are equal, and nothing
// on the wire lets anyone test a guess at it: each guess takes a connection of its own.
#pragma once

#include <cadre/transport.h>

#include <sodium.h>

enum {
    SALT_SIZE = 16,
    SHARE_SIZE = crypto_core_ristretto255_BYTES,
    KEY_SIZE = crypto_aead_chacha20poly1305_ietf_KEYBYTES,
    SEAL_SIZE = sizeof(uint64_t) + crypto_aead_chacha20poly1305_ietf_ABYTES, ///< Added by sealing.
    CHANNEL_COUNT = 2, ///< One for each cadre_delivery.
};

typedef struct password_digest {
    uint8_t bytes[crypto_generichash_BYTES];
} password_digest;

/// One end's half of the exchange.
typedef struct key_exchange {
    uint8_t salt[SALT_SIZE]; ///< The client's choice.
    uint8_t share[SHARE_SIZE];
    uint8_t secret[crypto_core_ristretto255_SCALARBYTES];
} key_exchange;

typedef struct message_window {
    uint64_t newest;
    uint64_t seen; ///< Bit N is set if message `newest - N` has been opened.
} message_window;

typedef struct cipher {
    uint8_t sending_key[KEY_SIZE], receiving_key[KEY_SIZE];
    uint64_t sent[CHANNEL_COUNT];
    message_window received[CHANNEL_COUNT];
} cipher;

password_digest digest_password(const char *password);

/// Makes the secret and the share. The salt must be set.
bool exchange_begin(key_exchange *exchange, const password_digest *password);

/// Makes the keys, and wipes the secret. False if the other end's share is not a valid one.
bool exchange_finish(key_exchange *exchange, const uint8_t *other_share, bool serving,
                     cipher *keys);

/// Writes `size + SEAL_SIZE` bytes.
void cipher_seal(cipher *keys, uint32_t channel, const void *message, size_t size, uint8_t *sealed);

/// Opens in place, and returns the message, which is SEAL_SIZE shorter. Null if it is forged,
/// damaged, repeated or very late, or if it is a reliable one and not the next.
const uint8_t *cipher_open(cipher *keys, uint32_t channel, uint8_t *sealed, size_t size);
