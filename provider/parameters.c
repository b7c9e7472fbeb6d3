#include "parameters.h"

#include <string.h>

#include <openssl/core_names.h>
#include <openssl/params.h>

#define OCTETS(name) OSSL_PARAM_octet_string(name, NULL, 0)

bool find_octets(const OSSL_PARAM *params, const char *name, octets *found) {
    const OSSL_PARAM *p = OSSL_PARAM_locate_const(params, name);
    *found = (octets){NULL, 0};
    return p == NULL ||
           (OSSL_PARAM_get_octet_string_ptr(p, &found->data, &found->size) &&
            found->data != NULL) ||
           REFUSE(FAILED_TO_GET_PARAMETER, "%s must be an octet string", name);
}

bool take_properties(char **properties, const OSSL_PARAM *params) {
    const OSSL_PARAM *p = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PROPERTIES);
    if (p == NULL) {
        return true;
    }
    OPENSSL_free(*properties);
    *properties = NULL;
    return OSSL_PARAM_get_utf8_string(p, properties, 0);
}

static bool shows_private(const key *k) {
    return key_is_private(k) && !is_hybrid(k->algorithm);
}

static bool shows_seed(const key *k) {
    static const char *const refusals[] = {"no", "false", "off", "0"};
    const char *setting = "yes";
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(PARAM_RETAIN_SEED, (void *)&setting, 0),
                            OSSL_PARAM_END};
    bool retained = shows_private(k) && k->state == SEEDED &&
                    k->provider->get_configuration(k->provider->handle, request);
    for (size_t i = 0; retained && i < sizeof refusals / sizeof *refusals; i++) {
        retained = OPENSSL_strcasecmp(setting, refusals[i]) != 0;
    }
    return retained;
}

const OSSL_PARAM *key_gettable(void *provctx) {
    static const OSSL_PARAM types[] = {OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
                                       OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
                                       OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
                                       OSSL_PARAM_int(PARAM_CATEGORY, NULL),
                                       OSSL_PARAM_int(PARAM_RECIPIENT_TYPE, NULL),
                                       OCTETS(PARAM_RECIPIENT_KDF),
                                       OCTETS(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY),
                                       OCTETS(OSSL_PKEY_PARAM_PUB_KEY),
                                       OCTETS(OSSL_PKEY_PARAM_PRIV_KEY),
                                       OCTETS(PARAM_SEED),
                                       OSSL_PARAM_END};
    (void)provctx;
    return types;
}

static bool is(const OSSL_PARAM *p, const char *name) {
    return strcmp(p->key, name) == 0;
}

/* What the key does not have is left as it is. */
static bool answer(const key *k, OSSL_PARAM *p) {
    /* For CMS: a KEMRecipientInfo, with HKDF over SHA-256 (1.2.840.113549.1.9.16.3.28). */
    enum { KEM_RECIPIENT = 5 };
    static const uint8_t hkdf[] = {0x30, 0x0d, 0x06, 0x0b, 0x2a, 0x86, 0x48, 0x86,
                                   0xf7, 0x0d, 0x01, 0x09, 0x10, 0x03, 0x1c};
    const algorithm *a = k->algorithm;

    if (is(p, OSSL_PKEY_PARAM_BITS)) {
        return OSSL_PARAM_set_int(p, a->set->bits);
    }
    if (is(p, OSSL_PKEY_PARAM_SECURITY_BITS)) {
        return OSSL_PARAM_set_int(p, a->set->strength);
    }
    if (is(p, OSSL_PKEY_PARAM_MAX_SIZE)) {
        return OSSL_PARAM_set_size_t(p, ciphertext_layout(a).size);
    }
    if (is(p, PARAM_CATEGORY)) {
        return OSSL_PARAM_set_int(p, a->set->category);
    }
    if (is(p, PARAM_RECIPIENT_TYPE) && !is_hybrid(a)) {
        return OSSL_PARAM_set_int(p, KEM_RECIPIENT);
    }
    if (is(p, PARAM_RECIPIENT_KDF) && !is_hybrid(a)) {
        return OSSL_PARAM_set_octet_string(p, hkdf, sizeof hkdf);
    }
    if ((is(p, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) || is(p, OSSL_PKEY_PARAM_PUB_KEY)) &&
        k->state != EMPTY) {
        return OSSL_PARAM_set_octet_string(p, k->encoded, public_layout(a).size);
    }
    if (is(p, PARAM_SEED) && shows_seed(k)) {
        return OSSL_PARAM_set_octet_string(p, k->stored, SEED_BYTES);
    }
    if (is(p, OSSL_PKEY_PARAM_PRIV_KEY) && shows_private(k)) {
        uint8_t dk[MAX_DK_BYTES];
        const bool good =
            key_write_dk(k, dk) && OSSL_PARAM_set_octet_string(p, dk, a->set->dk_bytes);
        twiddle_wipe(dk, sizeof dk);
        return good;
    }
    return true;
}

int key_get(void *keydata, OSSL_PARAM params[]) {
    for (OSSL_PARAM *p = params; p != NULL && p->key != NULL; p++) {
        if (!answer(keydata, p)) {
            return 0;
        }
    }
    return 1;
}

const OSSL_PARAM *key_settable(void *provctx) {
    static const OSSL_PARAM types[] = {OCTETS(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY),
                                       OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_PROPERTIES, NULL, 0),
                                       OSSL_PARAM_END};
    (void)provctx;
    return types;
}

int key_set(void *keydata, const OSSL_PARAM params[]) {
    octets encoded;
    return take_properties(&((key *)keydata)->properties, params) &&
           find_octets(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, &encoded) &&
           (encoded.data == NULL || key_from_public(keydata, encoded.data, encoded.size));
}

const OSSL_PARAM *key_parts(int selection) {
    static const OSSL_PARAM types[] = {OCTETS(PARAM_SEED), OCTETS(OSSL_PKEY_PARAM_PRIV_KEY),
                                       OCTETS(OSSL_PKEY_PARAM_PUB_KEY), OSSL_PARAM_END};
    return (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0 ? types : NULL;
}

static bool agrees(octets given, const uint8_t *own, size_t size) {
    return given.data == NULL ||
           (given.size == size && CRYPTO_memcmp(given.data, own, size) == 0) ||
           REFUSE(INVALID_KEY, "its parts disagree");
}

/* The key is made from the first of seed, dk and ek that is given, and the rest must agree. */
int key_import(void *keydata, int selection, const OSSL_PARAM params[]) {
    key *k = keydata;
    const OSSL_PARAM *secrets = (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0 ? params : NULL;
    octets seed;
    octets dk;
    octets ek;
    if ((selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == 0 ||
        !find_octets(secrets, PARAM_SEED, &seed) ||
        !find_octets(secrets, OSSL_PKEY_PARAM_PRIV_KEY, &dk) ||
        !find_octets(params, OSSL_PKEY_PARAM_PUB_KEY, &ek)) {
        return 0;
    }
    if (seed.data == NULL && dk.data == NULL) {
        return ek.data != NULL ? key_from_public(k, ek.data, ek.size)
                               : REFUSE(MISSING_KEY, "none of seed, priv and pub is given");
    }
    if (is_hybrid(k->algorithm)) {
        return REFUSE(NOT_SUPPORTED, "a hybrid's private key cannot be imported");
    }
    if (!(seed.data != NULL ? key_from_seed(k, seed.data, seed.size)
                            : key_from_dk(k, dk.data, dk.size))) {
        return 0;
    }
    uint8_t own[MAX_DK_BYTES];
    const bool good =
        agrees(ek, k->encoded, k->algorithm->set->ek_bytes) &&
        (dk.data == NULL || (key_write_dk(k, own) && agrees(dk, own, k->algorithm->set->dk_bytes)));
    twiddle_wipe(own, sizeof own);
    if (!good) {
        key_empty(k);
    }
    return good;
}

int key_export(void *keydata, int selection, OSSL_CALLBACK *param_cb, void *cbarg) {
    key *k = keydata;
    const bool with_private =
        (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0 && key_is_private(k);
    uint8_t dk[MAX_DK_BYTES];
    OSSL_PARAM parts[4];
    OSSL_PARAM *next = parts;
    if ((selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == 0 || k->state == EMPTY) {
        return REFUSE(MISSING_KEY, "there is nothing to export");
    }
    if (with_private && !shows_private(k)) {
        return REFUSE(NOT_SUPPORTED, "a hybrid's private key cannot be exported");
    }
    if (with_private && shows_seed(k)) {
        *next++ = OSSL_PARAM_construct_octet_string(PARAM_SEED, k->stored, SEED_BYTES);
    }
    if (with_private) {
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, dk,
                                                    k->algorithm->set->dk_bytes);
    }
    if ((selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) != 0) {
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, k->encoded,
                                                    public_layout(k->algorithm).size);
    }
    *next = OSSL_PARAM_construct_end();
    const bool good = (!with_private || key_write_dk(k, dk)) && param_cb(parts, cbarg);
    twiddle_wipe(dk, sizeof dk);
    return good;
}
