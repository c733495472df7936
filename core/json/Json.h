// A JSON value whose readers refuse with the key's name and the value they found.
#pragma once

#include "tensor/Shape.h"

#include <nlohmann/json_fwd.hpp>

#include <concepts>
#include <memory>
#include <optional>
#include <string_view>

namespace convscope {

class Json {
public:
    using Member = std::pair<std::string, Json>;

    /// Null.
    Json();
    Json(bool value);
    Json(double value); // NaN and infinities become the strings "nan", "inf" and "-inf"
    Json(std::string_view value);
    Json(const char* value)
        : Json(std::string_view(value))
    {
    }
    Json(const std::string& value)
        : Json(std::string_view(value))
    {
    }
    template <std::integral Integer>
    Json(Integer value)
        : Json(fromInteger(Index(value)))
    {
    }
    template <class Item>
    Json(const std::vector<Item>& values)
        : Json(array(std::vector<Json>(values.begin(), values.end())))
    {
    }
    static Json array(const std::vector<Json>& items);
    static Json object(const std::vector<Member>& members);

    /// Allows comments and a byte-order mark; refuses a key that is given twice.
    static Json parse(std::string_view text);
    std::string dump(int indent = -1) const;

    bool isNull() const;
    bool isText() const;
    bool isArray() const;
    bool isObject() const;

    bool boolean() const;
    Index integer() const;
    double number() const;
    std::string text() const;
    /// A string as it is, or a number as it is written.
    std::string scalarText() const;
    std::vector<Json> items() const;
    /// These take a lone value as a list of one.
    Shape integers() const;
    std::vector<double> numbers() const;
    std::vector<std::string> texts() const;

    std::vector<Member> members() const;
    /// Nothing if the key is absent or null.
    std::optional<Json> find(std::string_view key) const;
    Json operator[](std::string_view key) const;
    /// Refuses any other key, and suggests the nearest.
    void allowOnly(const std::vector<std::string_view>& keys) const;

private:
    Json(std::shared_ptr<const nlohmann::ordered_json> value, std::string name);
    static Json fromInteger(Index value);
    Json child(const nlohmann::ordered_json& value, std::string_view key) const;
    [[noreturn]] void refuseAs(std::string_view wanted) const;

    std::shared_ptr<const nlohmann::ordered_json> m_value;
    std::string m_name;
};

} // namespace convscope
