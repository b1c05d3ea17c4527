package shop;

import java.util.Date;
import java.util.List;
import java.util.Optional;

public class Order {
    public enum State { NEW, PAID, SENT }

    public interface Store {
        Order find(String name);
        List<Order> all();
        <T> T load(String name);
        Optional<Order> first();
        Integer count();
        boolean isOpen();
        Runnable service();
        void save(Order order);
    }

    public int total;
    public String note;
    public Order next;
    public State state = State.NEW;
    public int[] parts = {5};
    public Date due = new Date(5);

    public int getTotal() {
        return total;
    }

    public void setTotal(int total) {
        this.total = total;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Order && ((Order)other).total == total;
    }

    @Override
    public int hashCode() {
        return note == null ? 0 : 1;
    }
}
