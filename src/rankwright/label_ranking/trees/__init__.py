"""These label rankers use decision trees and forests."""
