// See cipher.h.
#include "cipher.h"

#include <string.h>

#define WINDOW_LENGTH 64

typedef struct nonce {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} nonce;

password_digest digest_password(const char *password) {
    password_digest digest;
    crypto_generichash(digest.bytes, sizeof digest.bytes, (const uint8_t *)password,
                       strlen(password), NULL, 0);
    return digest;
}

/// The purpose keeps one use of the hash from standing in for another.
static void begin_hash(crypto_generichash_state *state, const char *purpose, size_t size) {
    crypto_generichash_init(state, NULL, 0, size);
    crypto_generichash_update(state, (const uint8_t *)purpose, strlen(purpose) + 1);
}

bool exchange_begin(key_exchange *exchange, const password_digest *password) {
    uint8_t hash[crypto_core_ristretto255_HASHBYTES];
    crypto_generichash_state state;
    begin_hash(&state, "cadre generator", sizeof hash);
    crypto_generichash_update(&state, password->bytes, sizeof password->bytes);
    crypto_generichash_update(&state, exchange->salt, SALT_SIZE);
    crypto_generichash_final(&state, hash, sizeof hash);

    uint8_t generator[SHARE_SIZE];
    crypto_core_ristretto255_from_hash(generator, hash);
    crypto_core_ristretto255_scalar_random(exchange->secret);
    bool made = crypto_scalarmult_ristretto255(exchange->share, exchange->secret, generator) == 0;
    sodium_memzero(hash, sizeof hash);
    sodium_memzero(generator, sizeof generator);
    return made;
}

bool exchange_finish(key_exchange *exchange, const uint8_t *other_share, bool serving,
                     cipher *keys) {
    uint8_t shared[SHARE_SIZE];
    bool valid = crypto_scalarmult_ristretto255(shared, exchange->secret, other_share) == 0;
    sodium_memzero(exchange->secret, sizeof exchange->secret);
    if (!valid) {
        return false;
    }
    uint8_t pair[2][KEY_SIZE]; // What the client sends with, and what the server does.
    crypto_generichash_state state;
    begin_hash(&state, "cadre keys", sizeof pair);
    crypto_generichash_update(&state, exchange->salt, SALT_SIZE);
    crypto_generichash_update(&state, shared, SHARE_SIZE);
    crypto_generichash_update(&state, serving ? other_share : exchange->share, SHARE_SIZE);
    crypto_generichash_update(&state, serving ? exchange->share : other_share, SHARE_SIZE);
    crypto_generichash_final(&state, (uint8_t *)pair, sizeof pair);

    *keys = (cipher){0};
    memcpy(keys->sending_key, pair[serving], KEY_SIZE);
    memcpy(keys->receiving_key, pair[!serving], KEY_SIZE);
    sodium_memzero(shared, sizeof shared);
    sodium_memzero(pair, sizeof pair);
    return true;
}

static nonce nonce_of(uint32_t channel, uint64_t number) {
    nonce made = {{0}};
    memcpy(made.bytes, &number, sizeof number);
    made.bytes[sizeof number] = (uint8_t)channel;
    return made;
}

void cipher_seal(cipher *keys, uint32_t channel, const void *message, size_t size,
                 uint8_t *sealed) {
    uint64_t number = ++keys->sent[channel];
    nonce once = nonce_of(channel, number);
    memcpy(sealed, &number, sizeof number);
    crypto_aead_chacha20poly1305_ietf_encrypt(sealed + sizeof number, NULL, message, size, NULL, 0,
                                              NULL, once.bytes, keys->sending_key);
}

static bool is_expected(const message_window *window, uint32_t channel, uint64_t number) {
    if (channel == CADRE_RELIABLE) {
        return number == window->newest + 1;
    }
    uint64_t age = window->newest - number;
    return number > window->newest || (age < WINDOW_LENGTH && !(window->seen >> age & 1));
}

static void mark_seen(message_window *window, uint64_t number) {
    if (number > window->newest) {
        uint64_t step = number - window->newest;
        window->seen = step < WINDOW_LENGTH ? window->seen << step : 0;
        window->newest = number;
    }
    window->seen |= UINT64_C(1) << (window->newest - number);
}

const uint8_t *cipher_open(cipher *keys, uint32_t channel, uint8_t *sealed, size_t size) {
    uint64_t number;
    if (size < SEAL_SIZE || channel >= CHANNEL_COUNT) {
        return NULL;
    }
    memcpy(&number, sealed, sizeof number);
    nonce once = nonce_of(channel, number);
    uint8_t *message = sealed + sizeof number;
    if (!is_expected(&keys->received[channel], channel, number) ||
        crypto_aead_chacha20poly1305_ietf_decrypt(message, NULL, NULL, message,
                                                  size - sizeof number, NULL, 0, once.bytes,
                                                  keys->receiving_key) != 0) {
        return NULL;
    }
    mark_seen(&keys->received[channel], number);
    return message;
}
